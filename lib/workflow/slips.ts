/** The one candidate that `typed` is a slip for. Names that differ in a number are different things. */
export function meantName(
  typed: string,
  candidates: Iterable<string>,
  mayCompare: () => boolean,
): string | null {
  const allowed = typed.length < 4 ? 0 : typed.length < 8 ? 1 : 2
  const digits = (text: string): string => text.replace(/\D/g, '')
  let [best, ties]: [number, string[]] = [allowed, []]
  for (const candidate of candidates) {
    if (!mayCompare() || typed.length > 64) return null
    if (Math.abs(candidate.length - typed.length) > allowed || digits(candidate) !== digits(typed)) continue
    const distance = editDistance(typed.toLowerCase(), candidate.toLowerCase())
    if (distance < best) [best, ties] = [distance, []]
    if (distance === best && candidate !== typed) ties.push(candidate)
  }
  return ties.length === 1 ? (ties[0] as string) : null
}

/** Swapping two neighbours counts as one edit. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = []
  const at = (i: number, j: number): number => (i && j ? (rows[i]?.[j] as number) : i + j)
  for (let i = 1; i <= a.length; i++) {
    const row: number[] = []
    rows[i] = row
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
      const replaced = swapped ? at(i - 2, j - 2) + 1 : at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1])
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replaced)
    }
  }
  return at(a.length, b.length)
}
