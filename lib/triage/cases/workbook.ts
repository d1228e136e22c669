import { hostSheet } from '@/lib/triage/rules/exchange/sheet-out'

/** As text, also when empty: "=cmd" is then no formula, and a typed 2.10 does not become 2.1. */
export function textCell(value: string): { value: string; type: StringConstructor; format: string } {
  return { value: escaped(value), type: String, format: '@' }
}

export function headingCell(
  value: string,
): ReturnType<typeof textCell> & { fontWeight: 'bold'; backgroundColor: string } {
  return { ...textCell(value), fontWeight: 'bold', backgroundColor: '#E8ECF2' }
}

/** Excel reads `_x0041_` as a character's code (ST_Xstring), which is also how it holds what XML forbids. */
function escaped(text: string): string {
  const coded = (sign: string): string => `_x${sign.charCodeAt(0).toString(16).padStart(4, '0')}_`
  return text.replace(/_(?=x[\da-f]{4}_)|(?![\t\n])\p{Cc}/giu, coded)
}

export async function writeHostSheet(
  ...[triage, options]: Parameters<typeof hostSheet>
): Promise<Uint8Array> {
  const { instructions, columns, rows } = hostSheet(triage, options)
  const { default: writeWorkbook } = await import('write-excel-file/node')
  return writeWorkbook(
    [
      [{ value: instructions, type: String }],
      columns.map(({ heading }) => headingCell(heading)),
      ...rows.map((row) => row.map(textCell)),
    ],
    {
      sheet: options.language === 'zh' ? '主机' : 'Hosts',
      columns: columns.map(({ width }) => ({ width })),
      stickyRowsCount: 2,
    },
  ).toBuffer()
}
