import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'
import type { WorkflowNode } from '../definition'
import { retrySchema } from '../retry'
import type { Setup } from '../validate/setup'

/** What a setting holds. It decides how the setting is checked and renamed, and which control edits it. */
export type SettingKind =
  // Taken as written. `constants` are named values.
  | 'text'
  | 'long-text'
  | 'number'
  | 'flag'
  | 'json'
  | 'constants'
  // Filled in from the payload. `prose` is a long template, and `templates` are named ones.
  | 'template'
  | 'prose'
  | 'templates'
  // Paths into the payload. A router decides on its `selector`, and `paths` are named ones.
  | 'path'
  | 'selector'
  | 'paths'
  // Only for the setting named `code`.
  | 'python'
  | 'javascript'
  // The payload key under which the node's result goes.
  | 'output-key'
  // A question's answer fields, whose wording is filled in.
  | 'fields'

export interface Setting {
  schema: z.ZodType
  kind: SettingKind
  label: Phrase
  hint?: Phrase
  /** Its value when it is left out. */
  usual?: string
  /** Shown in an empty box. */
  example?: string
  /** Offered as a list, in which `''` leaves the setting out. For `fields`, the types that a field may have. */
  choices?: Record<string, Phrase>
  /** A name that its templates may use although the payload does not have it. */
  provides?: 'item' | 'secrets'
  /** For a template that some nodes send as it is written. */
  isLiteral?(node: WorkflowNode): boolean
}

/** A value that a node writes, or a part of it. */
export interface Member {
  path: string
  /** Every value that it can have, as a branch would see it. */
  options?: string[]
  /** An answer that may be left out. */
  optional?: boolean
}

/** All that is known of a kind of node, short of running it. Nothing has a default, so nothing can be forgotten. */
export interface NodeType {
  title: Phrase
  hint: Phrase
  /** For a model: what the schema cannot say. */
  purpose: string
  /** The name of a Lucide icon. */
  icon: string
  group: 'people' | 'flow' | 'work' | 'tools'
  /** A new node's settings. What it cannot run without is left blank, so that the validator asks for it. */
  start: JsonObject
  /** In the order of its form. */
  settings: Record<string, Setting>
  /** Of the whole node, made from the settings. */
  schema: z.ZodObject
  /** The payload keys that it reads although no setting names them. */
  reads: string[]
  /** The keys that it writes besides its `output-key` and its code's: a list, its own id, or those in `values`. */
  writes: string[] | 'own-id' | 'values'
  /** The known parts of its result, by their paths inside it. */
  parts(node: WorkflowNode, setup: Setup | undefined): Member[]
  /** Which edges it takes: all, or those labelled with a value of its input, a value of its output, or its verdict. */
  routing: 'all' | 'input' | 'output' | 'verdict'
  /** Whether it can change another system. `depends` on the code, tool or workflow that it runs. */
  reach: 'inside' | 'outside' | 'depends'
  /** Whether the editor offers retries. With the same input, some nodes would fail the same way. */
  retried: boolean
}

export const YEAR_IN_SECONDS = 366 * 24 * 3600

/** Settings that every node type takes. */
export const commonSchema = z.looseObject({
  join: z.literal([true, false, 'auto', 'any', 'all', 'true', 'false', 0, 1]).nullish(),
  join_mode: z.enum(['flat', 'namespace']).nullish(),
  join_conflict: z.enum(['overwrite', 'error']).nullish(),
  join_namespace_key: z.string().nullish(),
  timeout_s: z.number().positive().max(YEAR_IN_SECONDS).nullish(),
  retry: retrySchema.nullish(),
})

type Shape<Settings extends NodeType['settings']> = { [Key in keyof Settings]: Settings[Key]['schema'] }

export function defineNodeType<Settings extends NodeType['settings'], Icon extends string>(
  type: Omit<NodeType, 'schema' | 'settings' | 'icon'> & { settings: Settings; icon: Icon },
) {
  const shape = Object.entries(type.settings).map(([key, { schema }]) => [key, schema])
  return {
    ...type,
    schema: z.looseObject({ ...commonSchema.shape, ...(Object.fromEntries(shape) as Shape<Settings>) }),
  }
}

/** A node that has passed its type's schema. */
export type ValidNode<Type extends NodeType> = z.infer<Type['schema']> & WorkflowNode

export const filled = z.string().regex(/\S/, rule({ en: 'must not be blank', zh: '不能为空' }))
export const optionalText = z.string().nullish()
export const namedValues = z.record(z.string(), z.unknown())

export const TEMPLATE_HINT: Phrase = {
  en: 'Type {{ to list the values available here.',
  zh: '输入 {{ 可列出此处可用的值。',
}

export function outputKeySetting(usual: string): Setting & { schema: typeof optionalText } {
  return {
    schema: optionalText,
    kind: 'output-key',
    label: { en: 'Store the result as', zh: '结果存入' },
    hint: { en: 'Later nodes read it by this name.', zh: '后续节点通过此名称读取。' },
    usual,
  }
}
