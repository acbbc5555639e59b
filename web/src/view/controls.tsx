// Icons, buttons and fields.

import { Check, Copy, type IconNode } from "lucide";
import { type ButtonHTMLAttributes, type ComponentChildren, h } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

/** Joins the class names whose conditions hold. */
export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");

export function Icon({ of }: { of: IconNode }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon"> {
  icon?: IconNode;
  /** The name of a button that shows only its icon. */
  label?: string;
  shortcut?: string;
  kind?: "primary" | "quiet" | "danger";
}

export function Button({ icon, label, shortcut, kind, children, ...rest }: ButtonProps) {
  const title = shortcut ? `${label ?? children} (${shortcut})` : label;
  return (
    <button
      type="button"
      class={classes("button", kind, !children && "square")}
      aria-label={label}
      title={title}
      {...rest}
    >
      {icon && <Icon of={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}

interface CopyFieldProps {
  label: string;
  text: string;
  rows?: number;
  /** More buttons. */
  children?: ComponentChildren;
}

/** Where a page may not write to the clipboard, the text is selected for the user to copy. */
export function CopyField({ label, text, rows = 1, children }: CopyFieldProps) {
  const [id, field] = [useId(), useRef<HTMLTextAreaElement>(null)];
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      field.current?.select();
    }
  };
  return (
    <div class="copy-field">
      <label for={id}>{label}</label>
      <textarea id={id} ref={field} class={classes(rows === 1 && "one-line")} rows={rows} value={text} readOnly />
      <div class="buttons">
        <Button icon={isCopied ? Check : Copy} label={`Copy ${label}`} onClick={copy}>
          {isCopied ? "Copied" : "Copy"}
        </Button>
        {children}
      </div>
    </div>
  );
}
