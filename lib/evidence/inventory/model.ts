import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { parseWith, rule } from '@/lib/base/parse-with'
import { phraseSchema } from '@/lib/base/schemas'
import { parseStrictJson } from '@/lib/base/strict-json'
import type { Component } from '@/lib/evidence/model/component'
import { unitKey } from '@/lib/evidence/model/unit-names'

interface FormatFacts {
  name: string
  /** As the message about a file of another kind lists it. `null` if it comes in no file. */
  files: string | null
  /** An SBOM lists what is inside its products too. With `findings`, only packages with a flaw are listed. */
  lists: 'sheet' | 'sbom' | 'scan' | 'findings' | 'packages'
}

/** Apart from their readers in formats/, since the browser names the formats too. */
export const FORMATS = {
  csv: { name: 'CSV', files: 'CSV', lists: 'sheet' },
  xlsx: { name: 'Excel', files: 'xlsx', lists: 'sheet' },
  xls: { name: 'xls', files: 'xls/et/HTML', lists: 'sheet' },
  cyclonedx: { name: 'CycloneDX', files: 'CycloneDX JSON/XML', lists: 'sbom' },
  spdx: { name: 'SPDX', files: 'SPDX JSON/tag-value', lists: 'sbom' },
  syft: { name: 'Syft', files: 'Syft JSON', lists: 'sbom' },
  trivy: { name: 'Trivy', files: 'Trivy JSON', lists: 'scan' },
  grype: { name: 'Grype', files: 'Grype JSON', lists: 'findings' },
  nessus: { name: 'Nessus', files: 'Nessus XML/CSV', lists: 'scan' },
  openvas: { name: 'OpenVAS', files: 'OpenVAS XML/CSV', lists: 'scan' },
  nmap: { name: 'nmap', files: 'nmap XML', lists: 'scan' },
  nuclei: { name: 'nuclei', files: 'nuclei JSON/text', lists: 'findings' },
  packages: { name: 'rpm/dpkg/pip/jar', files: 'rpm -qa/dpkg -l/pip freeze/*.jar', lists: 'packages' },
  device: { name: 'API', files: null, lists: 'packages' },
} satisfies Record<string, FormatFacts>
export type Format = keyof typeof FORMATS

export const isSbom = (format: Format): boolean => FORMATS[format].lists === 'sbom'

/** What a sheet's column can be read as. A `detail` is only kept and shown, and only if the user picks it. */
export const FIELDS = [
  'ignore',
  'host',
  'ip',
  'product',
  'version',
  'vendor',
  'purl',
  'cpe',
  'findings',
  'exposure',
  'criticality',
  'owner',
  'unit',
  'system',
  'detail',
] as const
export type Field = (typeof FIELDS)[number]

const ordinal = z
  .string()
  .regex(/^[1-9]\d{0,3}$/, rule({ en: 'must be a number from 1', zh: '须为从 1 开始的序号' }))

/** Corrections to what the headings suggest. Tables and columns are numbered from 1, as in the preview. */
export const mappingSchema = z.record(
  ordinal,
  z.strictObject({ skip: z.boolean().optional(), columns: z.record(ordinal, z.enum(FIELDS)).optional() }),
)
export type Mapping = z.infer<typeof mappingSchema>

export function readMapping(json: string | undefined): Mapping | undefined {
  return json === undefined
    ? undefined
    : parseWith(mappingSchema, parseStrictJson(json, 'The mapping'), 'invalid-mapping')
}

/** Corrections by heading, so that they outlast a change in the order of columns. */
export const correctionsSchema = z.array(z.object({ heading: z.string(), field: z.enum(FIELDS) }))
export type Corrections = z.infer<typeof correctionsSchema>

export const writtenUnitsSchema = z.array(z.object({ name: z.string(), hosts: z.number() }))

export interface ColumnPreview {
  heading: string
  field: Field
  /** It holds passwords or keys, so it has no samples and cannot be mapped. */
  secret: boolean
  samples: string[]
}

/** A header and the rows under it. Most sheets hold one. */
export interface TablePreview {
  sheet: string
  headerRow: number
  rows: number
  skip: boolean
  columns: ColumnPreview[]
}

/** Never quotes the rows: in a broken one, any cell may be a password. */
export const unreadRowsSchema = z.object({ reason: phraseSchema, places: z.array(z.string()) })
export type UnreadRows = z.infer<typeof unreadRowsSchema>

export interface InventorySummary {
  id: string
  name: string
  revision: number
  fileName: string
  format: Format
  components: number
  hosts: number
  /** The unit that it was uploaded for, which has all its hosts. */
  unit: string | null
  /** The units that have its hosts, as it writes them. */
  units: z.infer<typeof writtenUnitsSchema>
  unread: number
  warnings: Phrase[]
  /** When the file says that it was made. */
  takenAt: string | null
  uploadedAt: string
  uploadedBy: string
}

export function findNamesake<Named extends { name: string }>(name: string, all: Named[]): Named | undefined {
  return all.find((each) => unitKey(each.name) === unitKey(name))
}

export function findFreeName(wanted: string, all: { name: string }[]): string {
  let free = wanted
  for (let number = 2; findNamesake(free, all); number++) free = `${wanted} (${number})`
  return free
}

export interface InventoryPreview
  extends Pick<
    InventorySummary,
    'format' | 'components' | 'hosts' | 'units' | 'unread' | 'warnings' | 'takenAt'
  > {
  tables: TablePreview[]
  sample: Component[]
  /** Why it cannot be imported until the mapping is corrected. */
  problem: Phrase | null
}

/** As the API and the command print it: each warning is a string, with both languages beside it. */
export type WithPlainWarnings<Value> = Omit<Value, 'warnings'> & {
  warnings: string[]
  warningsI18n: Phrase[]
}

export function withPlainWarnings<Value extends { warnings: Phrase[] }>(
  value: Value,
): WithPlainWarnings<Value> {
  return { ...value, warnings: value.warnings.map(({ en }) => en), warningsI18n: value.warnings }
}
