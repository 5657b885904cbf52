const ascending = (values) => values.toSorted((a, b) => a - b);

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** By nearest rank, so it is always a value that was seen. Of fewer than 100, the 99th is the highest. */
export const percentile = (values, percent) => ascending(values)[Math.ceil((values.length * percent) / 100) - 1];

export function spreadOf(values) {
  if (values.length === 0) return undefined;
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  return { median, least: sorted[0], most: sorted.at(-1), values };
}

/** Three digits, and no fewer than the whole part has. */
export const figure = (value) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
