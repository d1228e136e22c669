/** The model that a node names, in any case. Flocks writes `provider/model`, with provider names of its own. */
export function findModelName(names: readonly string[], wanted: string): string | undefined {
  const whole = wanted.trim().toLowerCase()
  const bare = whole.slice(whole.indexOf('/') + 1)
  return (
    names.find((name) => name.toLowerCase() === whole) ??
    names.find((name) => name.toLowerCase() === bare) ??
    names.find((name) => name.toLowerCase().endsWith(`/${whole}`))
  )
}
