const MOST = 20_000

/** Keeps a pure function's results. An inventory repeats a few names and versions over many hosts. */
export function remembered<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>()
  return (text) => {
    const known = results.get(text)
    if (known !== undefined || results.has(text)) return known as Result
    if (results.size >= MOST) results.clear()
    const result = compute(text)
    results.set(text, result)
    return result
  }
}
