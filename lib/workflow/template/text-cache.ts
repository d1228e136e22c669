const CHARACTERS = 4_000_000
/** Charged to each entry, so that many short texts are bounded too. */
const OVERHEAD = 200

/** Remembers what `read` made of each text. It starts afresh when full, since typing never repeats a text. */
export function cachedByText<Result extends object>(
  read: (text: string) => Result,
): (text: string) => Result {
  const cache = new Map<string, Result>()
  let size = 0
  return (text) => {
    const cached = cache.get(text)
    if (cached) return cached
    const result = read(text)
    if (size > CHARACTERS) {
      cache.clear()
      size = 0
    }
    size += text.length + OVERHEAD
    cache.set(text, result)
    return result
  }
}
