// The worker that a site talks to. It stays free to answer `ping` and to interrupt a search.
//
// A search is interrupted through its signals. Where the site's content security policy refuses those,
// the searcher is ended instead, and a new one is set up as the old one was.

import { commandOf, Setup } from "./dialogue.ts";
import { fetchBlocking } from "./host.ts";
import type { Handover } from "./messages.ts";
import { type Job, postFailure } from "./searcher.ts";
import { loadModule } from "./wasm.ts";

interface Task extends Job {
  /** It only sets a new searcher up, so the site must not hear its answers. */
  isMuted?: boolean;
  /** The best move that it has reported. */
  best?: string;
  /** It has to be cut short as soon as it reports one. */
  isAwaitingMove?: boolean;
}

const newSignal = () => URL.createObjectURL(new Blob(["go on"]));
const commandIn = ({ line = "" }: Task) => commandOf(line);
const isSearch = (task: Task) => !task.isMuted && ["go", "perft"].includes(commandIn(task));
const isPondering = ({ line = "" }: Task) => /^\s*go\s.*\bponder\b/i.test(line);

function raise(signal: string | undefined): void {
  if (signal) URL.revokeObjectURL(signal);
}

function canSignal(): boolean {
  const signal = newSignal();
  const isRead = fetchBlocking(signal) !== undefined;
  raise(signal);
  return isRead;
}

export class Listener {
  readonly #startSearcher: () => Worker;
  readonly #canSignal = canSignal();
  readonly #setup = new Setup();
  #searcher: Worker | undefined;
  #module: WebAssembly.Module | undefined;
  /** The first one is running, unless the module is still being loaded. */
  #tasks: Task[] = [];
  #isRunning = false;

  constructor(startSearcher: () => Worker) {
    this.#startSearcher = startSearcher;
  }

  receive(data: string | Handover): void {
    if (typeof data === "string") {
      for (const line of data.split("\n")) this.#take(line.replace(/(^|\s)#.*/, ""), line);
    } else {
      this.#module = data.module;
      if (data.review !== undefined) this.#add({ review: data.review });
    }
  }

  #take(words: string, line: string): void {
    const command = words.trim().toLowerCase();
    if (command === "ping") postMessage("pong");
    else if (command === "quit") close();
    else if (command === "stop") this.#interrupt(this.#tasks.filter(isSearch), command);
    else if (command === "ponder-hit")
      this.#interrupt(this.#tasks.filter(isSearch).slice(-1).filter(isPondering), command);
    else this.#add({ line });
  }

  #add(task: Task): void {
    if (this.#tasks.push(task) === 1) this.#runNext();
  }

  #interrupt(tasks: Task[], command: "stop" | "ponder-hit"): void {
    const running = this.#isRunning ? this.#tasks[0] : undefined;
    for (const task of tasks) {
      if (task.interruption !== "stop") task.interruption = command;
      raise(task.signals?.[command]);
    }
    if (running && tasks.includes(running) && !this.#canSignal) this.#cutShort(running);
  }

  async #runNext(): Promise<void> {
    if (this.#tasks.length === 0) return;
    try {
      this.#module ??= await loadModule();
    } catch (error) {
      return this.#fail(error);
    }
    if (!this.#searcher) {
      this.#tasks.unshift(...this.#setup.lines.map((line) => ({ line, isMuted: true })));
      this.#searcher = this.#startSearcher();
      this.#searcher.onmessage = ({ data }) => this.#hear(data);
      this.#searcher.onerror = ({ message }) => this.#fail(message ?? "cannot start the engine");
    }
    const [task] = this.#tasks;
    if (isSearch(task) && this.#canSignal) {
      task.signals = { stop: newSignal(), ...(isPondering(task) && { "ponder-hit": newSignal() }) };
    }
    this.#isRunning = true;
    this.#searcher.postMessage({ job: task, module: this.#module });
  }

  #hear(answer: unknown): void {
    const [task] = this.#tasks;
    if (answer === null) {
      this.#finish();
    } else if (!task.isMuted) {
      postMessage(answer);
      if (typeof answer !== "string" || this.#canSignal || !isSearch(task)) return;
      // A search that has answered is past interrupting.
      if (/^(done|perft)\b/.test(answer)) this.#isRunning = false;
      const isFirst = task.best === undefined;
      if (!/ multi-pv=(?!1\b)/.test(answer)) task.best = answer.match(/ pv="?([^\s"]+)/)?.[1] ?? task.best;
      if (isFirst && this.#isRunning && task.isAwaitingMove) this.#cutShort(task);
    }
  }

  #finish(): void {
    const { line, signals = {}, isMuted } = this.#tasks.shift() ?? {};
    Object.values(signals).forEach(raise);
    if (line !== undefined && !isMuted) this.#setup.note(line);
    this.#isRunning = false;
    this.#runNext();
  }

  #fail(error: unknown): void {
    const [task = {}, ...rest] = this.#tasks.filter(({ isMuted }) => !isMuted);
    postFailure(task, error);
    this.#setup.note(task.line ?? "");
    this.#replaceSearcher(rest);
  }

  /** Ends the running search without a signal. A `stop` has to wait until there is a move to give. */
  #cutShort(task: Task): void {
    const { line = "", best, interruption } = task;
    const rest = this.#tasks.slice(1);
    if (interruption === "ponder-hit") {
      this.#replaceSearcher([{ line: line.replace(/\bponder\b/i, "think") }, ...rest]);
    } else if (best || commandIn(task) === "perft") {
      postMessage(best ? `done move=${best}` : 'error message="perft was stopped"');
      this.#setup.note(line);
      this.#replaceSearcher(rest);
    } else {
      task.isAwaitingMove = true;
    }
  }

  /** The new searcher starts only when there is work for it. */
  #replaceSearcher(tasks: Task[]): void {
    if (this.#searcher) Object.assign(this.#searcher, { onmessage: null, onerror: null }).terminate();
    [this.#searcher, this.#isRunning, this.#tasks] = [undefined, false, tasks];
    this.#runNext();
  }
}
