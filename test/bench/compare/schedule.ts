/**
 * The control planes to start, in order. Contenders take turns, and each round begins with the next of them.
 * A stage that is `costly` to set up is set up once, and its scenarios are repeated on it.
 */
export function schedule(stages, floorScenarios, { runs, contenders, scenarios: wanted }) {
  return Array.from({ length: runs }, (_, round) => round).flatMap((round) =>
    stages.flatMap((stage) =>
      contenders.flatMap((_, turn) => {
        const contender = contenders[(round + turn) % contenders.length];
        const isRun = (name) => wanted.includes(name) && (contender !== "floor" || floorScenarios.includes(name));
        const names = Object.keys(stage.scenarios).filter(isRun);
        if (names.length === 0 || (stage.costly && round > 0)) return [];
        return { stage, contender, scenarios: stage.costly ? Array(runs).fill(names).flat() : names };
      }),
    ),
  );
}
