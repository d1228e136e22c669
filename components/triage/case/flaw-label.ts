/** A flaw's name and its id, once where they are the same, and then the unit that is asked. */
export function flawLabel(name: string | undefined, id: string | null, unit?: string): string {
  return [...new Set([name, id, unit])].filter(Boolean).join(' · ')
}
