import { sameJson } from "@sluice/resources";
import { backoffMs, messageOf } from "@sluice/service";

const RETRY = { firstMs: 2_000, maxMs: 60_000 };

/** `startedMs` is when the repository was asked, so the answer has everything that was pushed before then. */
type Answer<T> = { startedMs: number; expiresMs: number } & ({ value: T } | { error: string });

type Options<T> = { ask: () => Promise<T>; lifeMs: () => number; onChange: () => void };

/** The last answer of a repository about its refs or versions. All who ask share it, and one question at a time. */
export class Lookup<T> {
  readonly #options: Options<T>;
  #last: Answer<T> | undefined;
  #pending: Promise<void> | undefined;
  #failures = 0;

  constructor(options: Options<T>) {
    this.#options = options;
  }

  since(notBeforeMs: number): Answer<T> | undefined {
    return this.#last && this.#last.startedMs >= notBeforeMs ? this.#last : undefined;
  }

  /** Asks, unless there is an answer that is recent enough and has not expired. */
  async refresh(notBeforeMs: number): Promise<void> {
    const nowMs = Date.now();
    // A clock that is set back must not make every answer too old.
    while ((this.since(Math.min(notBeforeMs, Date.now()))?.expiresMs ?? 0) <= nowMs) {
      this.#pending ??= this.#ask().finally(() => {
        this.#pending = undefined;
      });
      await this.#pending;
    }
  }

  async #ask(): Promise<void> {
    const { ask, lifeMs, onChange } = this.#options;
    const startedMs = Date.now();
    const outcome = await ask().then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    this.#failures = "error" in outcome ? this.#failures + 1 : 0;
    const before = this.#last;
    const expiresMs = Date.now() + (this.#failures > 0 ? backoffMs(this.#failures, RETRY) : lifeMs());
    this.#last = { startedMs, expiresMs, ...outcome };
    const valueOf = (answer: Answer<T>) => ("value" in answer ? answer.value : null);
    if (before && !sameJson(valueOf(before), valueOf(this.#last))) onChange();
  }
}
