import { contendersIn, MEASURES, spreadIn } from "./measures.ts";
import { figure } from "./statistics.ts";

const { approval, withdrawal, blueGreen, canary, urgent, largeRestart } = MEASURES;
const PLOTTED = [
  [blueGreen.seconds, canary.seconds],
  [blueGreen.writes, canary.writes],
  [approval.p50, withdrawal.p50],
  [urgent.approval, urgent.abort],
  [largeRestart.seconds, largeRestart.memory],
].flat();

const [PANEL_WIDTH, NAME_WIDTH, BAR_WIDTH, ROW_HEIGHT, MARGIN] = [440, 130, 240, 22, 16];
const COLOURS = { sluice: "#2f7ed8", floor: "#cfd4da" };
const PEER_COLOUR = "#e8a24a";

const text = (x, y, words, style = "") =>
  `<text x="${x}" y="${y}"${style}>${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;

function panel({ label, rows }) {
  const longest = Math.max(...rows.map(({ spread }) => spread.most)) || 1;
  const lengthOf = (value) => Math.round((value / longest) * BAR_WIDTH);
  const marks = rows.flatMap(({ contender, spread }, index) => {
    const y = (index + 1) * ROW_HEIGHT;
    const fill = COLOURS[contender] ?? PEER_COLOUR;
    return [
      text(0, y, contender),
      `<rect x="${NAME_WIDTH}" y="${y - 12}" width="${lengthOf(spread.median)}" height="16" fill="${fill}"/>`,
      ...spread.values.map((value) => `<circle cx="${NAME_WIDTH + lengthOf(value)}" cy="${y - 4}" r="2"/>`),
      text(NAME_WIDTH + lengthOf(spread.most) + 8, y, figure(spread.median)),
    ];
  });
  return [text(0, 0, label, ' font-weight="bold"'), ...marks].join("\n");
}

/** An SVG with a panel for each headline measure that has runs. */
export function plot(results) {
  const contenders = contendersIn(results);
  const panels = PLOTTED.map((measure) => {
    const rows = contenders.map((contender) => ({ contender, spread: spreadIn(results, measure, contender) }));
    return { label: measure.label, rows: rows.filter(({ spread }) => spread) };
  }).filter(({ rows }) => rows.length > 0);
  const panelHeight = (contenders.length + 2) * ROW_HEIGHT;
  const [width, height] = [2 * PANEL_WIDTH + MARGIN, Math.ceil(panels.length / 2) * panelHeight + 3 * MARGIN];
  const placed = panels.map((one, index) => {
    const [x, y] = [MARGIN + (index % 2) * PANEL_WIDTH, 2 * MARGIN + Math.floor(index / 2) * panelHeight];
    return `<g transform="translate(${x} ${y})">\n${panel(one)}\n</g>`;
  });
  const caption = `${results[0].rollouts} Rollouts, and ten times as many for x10. Bars are medians and dots are runs. Shorter is better.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    `<title>${caption}</title>`,
    `<rect width="100%" height="100%" fill="white"/>`,
    ...placed,
    text(MARGIN, height - MARGIN, caption),
    "</svg>\n",
  ].join("\n");
}
