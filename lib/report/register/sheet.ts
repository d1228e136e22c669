import type { Language, Phrase } from '@/lib/base/language'
import { wallMinute } from '@/lib/base/time'
import { headingCell, textCell } from '@/lib/triage/cases/workbook'
import { citeName } from '@/lib/triage/rules/wording/name'
import { STATUS_NAMES } from '@/lib/triage/rules/wording/summary'
import type { RegisterItem } from './register'
import type { Punctuality } from './replies'

type Column<Row> = [heading: Phrase, width: number, value: (row: Row) => Phrase | string | number | null]

const STAGES: Record<RegisterItem['stage'], Phrase> = {
  unconfirmed: { en: 'to confirm', zh: '待确认' },
  open: { en: 'under way', zh: '办理中' },
  issued: { en: 'issued', zh: '已签发' },
  closed: { en: 'ended, none issued', zh: '已结束，未签发' },
}

const UNVERIFIED: Phrase = { en: 'not verified', zh: '待核实' }

function listNoticeColumns(language: Language, timeZone: string): Column<RegisterItem>[] {
  const moment = (time: string | null | undefined): string | null =>
    time ? wallMinute(new Date(time), timeZone) : null
  const flawNames = ({ flaws }: RegisterItem): string =>
    flaws.map(({ id, name }) => citeName(name, id?.startsWith('LOCAL-') ? null : id)[language]).join('\n')
  return [
    [{ en: 'Received', zh: '收文时间' }, 17, ({ receivedAt }) => moment(receivedAt)],
    [{ en: 'Issuer', zh: '来文单位' }, 22, ({ issuer }) => issuer],
    [{ en: 'Number', zh: '来文字号' }, 22, ({ number }) => number],
    [{ en: 'Title', zh: '标题' }, 44, ({ title, fileName }) => title ?? fileName],
    [{ en: 'Vulnerabilities', zh: '涉及漏洞' }, 52, flawNames],
    [{ en: 'Due', zh: '报送时限' }, 17, ({ dueAt }) => moment(dueAt)],
    [{ en: 'Units asked', zh: '下发单位数' }, 12, ({ units }) => units.sent],
    [
      { en: 'Units replied', zh: '已反馈单位数' },
      14,
      ({ units, uncounted }) => (uncounted ? UNVERIFIED : units.replied),
    ],
    [
      { en: 'Finding', zh: '排查结论' },
      13,
      ({ verdict }) => (verdict ? STATUS_NAMES[verdict.status] : UNVERIFIED),
    ],
    [
      { en: 'Hosts still unfixed', zh: '未修复主机数' },
      17,
      // A nought would say that nothing is left to fix.
      ({ unfixedHosts, verdict, uncounted }) =>
        !uncounted && (unfixedHosts > 0 || verdict?.status === 'fixed' || verdict?.status === 'not_affected')
          ? unfixedHosts
          : UNVERIFIED,
    ],
    [{ en: 'Stage', zh: '办理状态' }, 17, ({ stage }) => STAGES[stage]],
    [
      { en: 'Report number', zh: '发文字号' },
      24,
      ({ editions }) => editions.map(({ number }) => number).join('\n'),
    ],
    [
      { en: 'Issued', zh: '签发时间' },
      17,
      ({ editions }) => editions.map(({ issuedAt }) => moment(issuedAt)).join('\n'),
    ],
    [{ en: 'Late', zh: '逾期' }, 8, ({ late }) => (late ? { en: 'late', zh: '逾期' } : null)],
  ]
}

const UNIT_COLUMNS: Column<Punctuality>[] = [
  [{ en: 'Unit', zh: '单位' }, 32, ({ name }) => name],
  [{ en: 'Notices', zh: '收到通知' }, 12, ({ notices }) => notices],
  [{ en: 'On time', zh: '按时反馈' }, 12, ({ onTime }) => onTime],
  [{ en: 'Late', zh: '逾期反馈' }, 12, ({ late }) => late],
  [{ en: 'Overdue', zh: '逾期未反馈' }, 12, ({ overdue }) => overdue],
  [{ en: 'Not yet due', zh: '未到期' }, 12, ({ pending }) => pending],
  [{ en: 'Mean delay (hours)', zh: '平均逾期（小时）' }, 18, ({ meanHoursLate }) => meanHoursLate],
]

export async function writeRegister({
  items,
  units,
  language,
  timeZone,
}: {
  items: RegisterItem[]
  units: Punctuality[]
  language: Language
  timeZone: string
}): Promise<Uint8Array> {
  const cell = (value: ReturnType<Column<never>[2]>) => ({
    ...(typeof value === 'number'
      ? { value, type: Number }
      : textCell(typeof value === 'string' ? value : (value?.[language] ?? ''))),
    wrap: true,
    alignVertical: 'top' as const,
  })
  const sheet = <Row>(name: Phrase, columns: Column<Row>[], rows: Row[]) => ({
    sheet: name[language],
    columns: columns.map(([, width]) => ({ width })),
    stickyRowsCount: 1,
    data: [
      columns.map(([heading]) => headingCell(heading[language])),
      ...rows.map((row) => columns.map(([, , value]) => cell(value(row)))),
    ],
  })
  const { default: writeWorkbook } = await import('write-excel-file/node')
  return writeWorkbook([
    sheet({ en: 'Notices', zh: '通知登记' }, listNoticeColumns(language, timeZone), items),
    sheet({ en: 'Punctuality', zh: '单位反馈时效' }, UNIT_COLUMNS, units),
  ]).toBuffer()
}
