const MOST_NAMED = 3;

/** The first few, for a message in a status. */
export const listed = (items: string[]): string =>
  items.slice(0, MOST_NAMED).join("; ") + (items.length > MOST_NAMED ? `; and ${items.length - MOST_NAMED} more` : "");
