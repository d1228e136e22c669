import { isBuiltin } from 'node:module'

/** Imports point down this list. Inside a part, folders may import each other, without cycles. */
const LAYERS = [
  ['app'],
  ['components/admin', 'components/report', 'components/triage'],
  ['components/assistant', 'components/workflow'],
  ['components/ui'],
  ['i18n', 'messages'],
  ['lib/ops'],
  ['lib/assistant'],
  ['lib/report'],
  ['lib/triage'],
  ['lib/evidence'],
  ['lib/engine'],
  ['lib/workflow'],
  ['lib/platform'],
  ['lib/base'],
]

/** These use no React, Next.js, Prisma, file, network or clock, and import only each other. */
const PURE_FOLDERS = [
  'lib/assistant/planner',
  'lib/report/compose',
  'lib/report/document',
  'lib/report/gates',
  'lib/triage/rules',
  'lib/evidence/matching',
  'lib/evidence/model',
  'lib/evidence/searches',
  'lib/workflow',
  'lib/base',
]

const IMPURE_PACKAGES =
  /^(react|react-dom|next|next-intl|@xyflow|prisma|@prisma|pg|pg-boss|better-auth|ai|@ai-sdk|undici)(\/|$)/
const PURE_BUILTINS = /^(node:)?(assert|buffer|crypto|path|string_decoder|url|util|zlib)(\/|$)/

/** Only here may a model's SDK be imported, so that no call escapes the gateway and its ledger. */
export const PROVIDER_FOLDER = 'lib/platform/models/providers/'

export function isProviderPackage(name: string): boolean {
  return /^(ai|@ai-sdk|openai|@anthropic-ai)(\/|$)/.test(name)
}

/** The part that a path from the repository's root belongs to, such as "app" or "lib/engine". */
export function partOf(file: string): string {
  return file.split('/', /^(lib|components)\//.test(file) ? 2 : 1).join('/')
}

/** The folder of a part that a file is in, such as "lib/engine/runs". A pure part, and any outside lib/, is one. */
export function moduleOf(file: string): string {
  const part = partOf(file)
  if (!file.startsWith('lib/')) return file.split('/', 1).join()
  return PURE_FOLDERS.includes(part) ? part : file.split('/', 3).join('/')
}

/** Counted from the top; -1 for a part that the layout does not have. */
export function layerOf(part: string): number {
  return LAYERS.findIndex((layer) => layer.includes(part))
}

export function isPure(file: string): boolean {
  return PURE_FOLDERS.some((folder) => file.startsWith(`${folder}/`))
}

export function isPurePackage(name: string): boolean {
  return isBuiltin(name) ? PURE_BUILTINS.test(name) : !IMPURE_PACKAGES.test(name)
}

/** A write of a table, by Prisma or by SQL. */
function writeOf(table: string): RegExp {
  const byPrisma = `\\.${table.toLowerCase()}\\s*\\.(create|update|upsert|delete)`
  return new RegExp(`${byPrisma}|(INSERT INTO|UPDATE|DELETE FROM)\\s+"${table}"`)
}

/** Each of these is written from one folder, so that what must follow from a change cannot be left out. */
export const ROW_OWNERS = [
  { rows: 'questions', folder: 'lib/engine/questions/', write: writeOf('Question') },
  { rows: 'editions', folder: 'lib/report/editions/', write: writeOf('Edition') },
  { rows: 'searches', folder: 'lib/triage/searches/', write: writeOf('Search') },
  // They are a column of Triage and of TriageUnit. Selecting it is no write.
  { rows: 'host rows', folder: 'lib/triage/cases/', write: /\bhostsJson(: (?!true)|,| })|"hostsJson"\s*=/ },
]
