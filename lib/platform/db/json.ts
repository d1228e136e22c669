/** Reads a `…Json` column, which only this product writes. */
export function fromJson<Value>(text: string): Value
export function fromJson<Value>(text: string | null): Value | null
export function fromJson<Value>(text: string | null): Value | null {
  return text === null ? null : JSON.parse(text)
}
