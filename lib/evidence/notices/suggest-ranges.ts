import type { Mark, Passage } from '@/lib/evidence/model/passage'

const SIGNS: Partial<Record<Mark['sense'], string>> = {
  at: '',
  named: '',
  from: '>= ',
  onwards: '>= ',
  below: '< ',
  through: '<= ',
}

/** A line of affected versions that would account for a passage. `null` where its words give no number. */
export function suggestRanges({ text, marks }: Passage, products: string | null): string | null {
  // Half of a range would say more than the passage does.
  const isWhole = marks.every(({ sense }, index) => sense in SIGNS && (sense !== 'from' || marks[index + 1]))
  if (marks.length === 0 || marks.length > 8 || !isWhole) return null
  const names = products?.split('\n') ?? []
  const name = names.find((each) => text.toLowerCase().includes(each.toLowerCase())) ?? names[0] ?? ''
  const ranges = marks.map((mark, index) => {
    const comma = index === 0 ? '' : marks[index - 1]?.sense === 'from' ? ' ' : ', '
    return `${comma}${SIGNS[mark.sense]}${mark.text}`
  })
  return `${name} ${ranges.join('')}`.trim()
}
