import { stripVTControlCharacters } from "node:util";
import { createLogUpdate } from "log-update";
import { paint, print, warn } from "./text.ts";

/** `content` is the data that the lines show, which does not change as ages do. */
type Frame = { lines: string[]; notes: string[]; content: unknown };

const TICK_MS = 1_000;

/** The top of a frame matters most, so what does not fit is cut from the bottom. */
export function fitted({ lines, notes }: Pick<Frame, "lines" | "notes">, rows: number, columns: number): string[] {
  const all = [...notes.map((note) => paint("yellow", note)), ...(notes.length > 0 ? [""] : []), ...lines];
  let room = rows - 2;
  const cut = all.findIndex((line) => {
    room -= Math.max(1, Math.ceil(stripVTControlCharacters(line).length / columns));
    return room < 0;
  });
  return cut < 0 ? all : [...all.slice(0, cut), paint("dim", `… and ${all.length - cut} more lines`)];
}

function redrawing(frameOf: () => Frame, signal: AbortSignal): () => void {
  const update = createLogUpdate(process.stdout, { showCursor: true });
  const draw = () => update(fitted(frameOf(), process.stdout.rows || 24, process.stdout.columns || 80).join("\n"));
  const clock = setInterval(draw, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(clock));
  process.stdout.on("resize", draw);
  return draw;
}

function appending(frameOf: () => Frame, separator: string[]): () => void {
  let shown: { content?: string; notes: string[] } = { notes: [] };
  return () => {
    const { lines, notes, ...frame } = frameOf();
    const content = JSON.stringify(frame.content);
    for (const note of notes) if (!shown.notes.includes(note)) warn(note);
    if (content !== shown.content && lines.length > 0) print(...(shown.content ? separator : []), ...lines);
    shown = { content, notes };
  };
}

/** Gives what to call on each change. Text at a terminal is redrawn in place; all else is printed again. */
export function liveOutput(frameOf: () => Frame, format: string | undefined, signal: AbortSignal): () => void {
  if (!format && process.stdout.isTTY && process.env.TERM !== "dumb") return redrawing(frameOf, signal);
  return appending(frameOf, format === "json" ? [] : [format ? "---" : ""]);
}
