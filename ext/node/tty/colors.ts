/** The bits of colour that a terminal has, as the conventional variables tell. */
export function colorDepth(env: NodeJS.ProcessEnv): number {
  const { FORCE_COLOR, TERM = "", COLORTERM } = env;
  if (FORCE_COLOR !== undefined) return { "": 4, true: 4, 1: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || TERM === "dumb") return 1;
  if (COLORTERM === "truecolor" || COLORTERM === "24bit" || TERM.includes("truecolor")) return 24;
  if (TERM.includes("256")) return 8;
  return COLORTERM || /color|ansi|linux|rxvt|screen|tmux|vt[12]|xterm/i.test(TERM) ? 4 : 1;
}
