/** Works through the items in order, with so many under way at once. */
export async function inLanes(items, work, lanes = 32) {
  const waiting = items.values();
  const lane = async () => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}
