// Reading Hub lines, and remembering those that have set the engine up.

/** The first word of a line, in lower case. */
export const commandOf = (line: string): string => line.trim().split(/\s/)[0].toLowerCase();

/** The lines that bring a new engine to the parameters, position and level of the present one. */
export class Setup {
  #lines: string[] = [];

  get lines(): readonly string[] {
    return this.#lines;
  }

  note(line: string): void {
    const command = commandOf(line);
    const drop = (...commands: string[]) => {
      this.#lines = this.#lines.filter((earlier) => !commands.includes(commandOf(earlier)));
    };
    // A `level` replaces the earlier ones only after a `go`, so the shortest of searches stands in for it.
    if (command === "level" && this.#lines.some((earlier) => commandOf(earlier) === "go")) drop("level", "go");
    if (command === "pos" || command === "go") drop(command);
    if (command === "go") this.#lines.push("go analyze depth=1");
    else if (["hub", "set-param", "pos", "level"].includes(command)) this.#lines.push(line);
  }
}
