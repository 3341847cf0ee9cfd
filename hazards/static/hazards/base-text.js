// What a base does, in words. The PDA and the console both say it.

/**
 * @param {{waitSeconds?: number, waveSeconds?: number, usesInARow?: number | null}} base
 * @param {(text: string, values: any) => string} fill from the page's own toolkit
 */
export const baseText = ({ waitSeconds, waveSeconds, usesInARow }, fill) =>
  [
    fill(gettext("The dead return after %(seconds)s s here"), { seconds: waitSeconds }),
    waveSeconds && fill(gettext("in waves every %(seconds)s s"), { seconds: waveSeconds }),
    usesInARow && fill(gettext("returns in a row: at most %(count)s"), { count: usesInARow }),
  ]
    .filter(Boolean)
    .join(", ");
