// Ending the game, and reopening it.

export function startEnding() {}
