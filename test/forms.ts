import { unzipSync } from 'fflate'
import { readSheets, workbook } from './workbooks'

// Fills in a unit's form as a clerk would: by the words that it shows, in either language.

const LEAD = { affected: 5, justification: 6, checked: 7, notes: 8 }
const DETAIL = { finding: 2, checked: 3, hosts: 4, notes: 5 }
const QUESTIONS = ['exposure', 'traces', 'compromise', 'remediation', 'mitigated'] as const
// biome-ignore format: the columns, in order
const HOST_COLUMNS = ['flaw', 'system', 'host', 'ip', 'product', 'record', 'status', 'version', 'exposure', 'measure', 'date', 'retestDate', 'owner', 'justification'] as const
/** The index of the first row under each sheet's headings. */
export const FIRST_ROWS = [5, 3, 3] as const

type Cells<Key extends string> = Partial<Record<Key, string | number>>
type HostCells = Cells<(typeof HOST_COLUMNS)[number]>

export type FlawReply = Cells<keyof typeof LEAD> &
  Partial<Record<(typeof QUESTIONS)[number], string | Cells<keyof typeof DETAIL>>> & {
    /** Written into each row that the form came with. */
    listed?: HostCells
    /** Each goes into the row of that `host`, or a new one. */
    hosts?: HostCells[]
  }

export interface Reply {
  name?: string
  phone?: string
  /** By any part of the flaw's cell, such as its id. */
  flaws?: Record<string, FlawReply>
  /** "Are you affected?" for every other flaw. */
  rest?: string
  /** Changes the first sheet, the hosts and the further questions before they are saved. */
  edit?(sheets: { name: string; rows: (string | number)[][] }[]): void
}

/** The forms in a notice's zip, by unit. */
export function unzipForms(zip: Uint8Array): Record<string, Uint8Array> {
  const forms = Object.entries(unzipSync(zip)).filter(([name]) => /^[^/]+\.xlsx$/.test(name))
  return Object.fromEntries(forms.map(([name, bytes]) => [name.replace(/\.xlsx$/, ''), bytes]))
}

export async function fillReply(
  form: Uint8Array,
  { name, phone, flaws = {}, rest, edit }: Reply,
): Promise<Uint8Array> {
  const sheets: { name: string; rows: (string | number)[][] }[] = await readSheets(form)
  const [leads = [], hosts = [], details = []] = FIRST_ROWS.map((first, at) => sheets[at]?.rows.slice(first))
  const put = (row: (string | number)[] | undefined, columns: object, cells: object): void => {
    if (!row) throw new Error(`The form has no row for ${JSON.stringify(cells)}.`)
    for (const [key, value] of Object.entries(cells)) {
      if (key in columns && value !== undefined) row[Reflect.get(columns, key)] = value
    }
  }
  const hostColumns = Object.fromEntries(HOST_COLUMNS.map((key, at) => [key, at]))
  put(sheets[0]?.rows[2], { name: 1, phone: 3 }, { name, phone })
  for (const row of leads) put(row, LEAD, { affected: rest })
  for (const [part, reply] of Object.entries(flaws)) {
    const lead = leads.find(([label]) => String(label).includes(part))
    put(lead, LEAD, { affected: '', ...reply })
    const title = String(lead?.[0]).split('\n')[0] ?? ''
    const own = (rows: (string | number)[][]) => rows.filter(([label]) => label === title)
    for (const [at, key] of QUESTIONS.entries()) {
      const cells = reply[key]
      if (cells) put(own(details)[at], DETAIL, typeof cells === 'string' ? { finding: cells } : cells)
    }
    for (const row of own(hosts)) put(row, hostColumns, reply.listed ?? {})
    for (const cells of reply.hosts ?? []) {
      const known = own(hosts).find((row) => row[2] === cells.host && (!cells.ip || row[3] === cells.ip))
      const row = known ?? [title]
      if (!known) sheets[1]?.rows.push(row)
      put(row, hostColumns, cells)
    }
  }
  edit?.(sheets)
  const saved = sheets.map(({ name, rows }) => [
    name,
    { rows: rows.map((row) => Array.from(row, (cell) => cell ?? '')) },
  ])
  return workbook(Object.fromEntries(saved))
}
