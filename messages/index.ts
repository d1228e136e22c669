import type { Language } from '@/lib/base/language'
import { account } from './account'
import { assistant } from './assistant'
import { common } from './common'
import { editions } from './editions'
import { editor } from './editor'
import { evidence } from './evidence'
import { forms } from './forms'
import { gates } from './gates'
import { home } from './home'
import { hosts } from './hosts'
import { inbox } from './inbox'
import { inspector } from './inspector'
import { intel } from './intel'
import { inventory } from './inventory'
import { logs } from './logs'
import { mcp } from './mcp'
import { memory } from './memory'
import { models } from './models'
import { notices } from './notice'
import { people } from './people'
import { planner } from './planner'
import { register } from './register'
import { rules } from './rules'
import { run } from './run'
import { sandbox } from './sandbox'
import { searches } from './searches'
import { secrets } from './secrets'
import { settings } from './settings'
import { triggers } from './triggers'
import { units } from './units'
import { workflows } from './workflows'
import { workspace } from './workspace'

/** Each message is `[English, 中文]` in ICU syntax, side by side so that neither can be forgotten. */
type Pair = readonly [string, string]
interface Catalog {
  readonly [key: string]: Pair | Catalog
}

export const CATALOG = {
  ...common,
  ...account,
  ...assistant,
  ...home,
  ...notices,
  ...register,
  ...memory,
  ...workspace,
  ...run,
  ...intel,
  ...inventory,
  ...hosts,
  ...inbox,
  ...evidence,
  ...searches,
  ...editions,
  ...settings,
  ...people,
  ...workflows,
  ...editor,
  ...inspector,
  ...gates,
  ...models,
  ...sandbox,
  ...secrets,
  ...triggers,
  ...units,
  ...forms,
  ...planner,
  ...rules,
  ...mcp,
  ...logs,
} satisfies Catalog

type English<Part> = Part extends Pair ? Part[0] : { [Key in keyof Part]: English<Part[Key]> }
export type Messages = English<typeof CATALOG>

function pick(part: Pair | Catalog, index: 0 | 1): unknown {
  if (Array.isArray(part)) return part[index]
  return Object.fromEntries(Object.entries(part as Catalog).map(([key, inner]) => [key, pick(inner, index)]))
}

const MESSAGES = { en: pick(CATALOG, 0), zh: pick(CATALOG, 1) } as Record<Language, Messages>

export function messagesIn(language: Language): Messages {
  return MESSAGES[language]
}
