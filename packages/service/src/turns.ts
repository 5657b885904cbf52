/** Gives a function that does work under the same key in order, and under different keys side by side. */
export function turns(): (key: string, work: () => Promise<unknown>) => Promise<unknown> {
  const lastOf = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const done = (lastOf.get(key) ?? Promise.resolve()).then(work, work);
    lastOf.set(key, done);
    return done.finally(() => lastOf.get(key) === done && lastOf.delete(key));
  };
}
