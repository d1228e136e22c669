import { cleanCell, isBlank, isUnknown } from '@/lib/base/tables/cells'

const NOT_EXAMINED = /^(nothing|no|not examined|没有|(尚?未|没有?)(检查|核查|查))[.。]?$/i

/** Whether `checked` says what was examined. "N/A" or 无 only gets past a required field. */
export function namesScope(checked: string | null | undefined): boolean {
  const text = cleanCell(checked ?? '')
  return !(isBlank(text) || isUnknown(text) || NOT_EXAMINED.test(text))
}
