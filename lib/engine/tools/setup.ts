import { z } from 'zod'
import { isObject } from '@/lib/base/json'
import { workflowChoices } from '@/lib/engine/library/list'
import type { Tool } from '@/lib/engine/plugins/tool'
import type { Actor } from '@/lib/platform/accounts/roles'
import { modelNames } from '@/lib/platform/models/models'
import { listSecretNames } from '@/lib/platform/secrets/secrets'
import type { Setup, ToolSetup } from '@/lib/workflow/validate/setup'
import { namedMembers } from './mcp/arguments'
import { builtInTools, installedTools } from './registry'

export async function currentSetup(): Promise<Setup> {
  const [workflows, secrets, models] = await Promise.all([workflowChoices(), listSecretNames(), modelNames()])
  return { ...builtInSetup(), tools: await currentTools(), workflows, secrets, models }
}

/** What a workflow may call, and for an admin also the tools that only admins may use. */
export async function currentTools(actor?: Actor): Promise<ToolSetup[]> {
  return (await installedTools(actor?.role === 'admin' ? 'admin' : undefined)).map(describeTool)
}

/** What is known without a database, as in `paicha validate`. */
export function builtInSetup(): Setup {
  return { tools: builtInTools().map(describeTool), models: [] }
}

function describeTool({ name, description, args, outputs = {}, ...tool }: Tool): ToolSetup {
  const whole = tool.schema ?? z.toJSONSchema(args, { io: 'input', unrepresentable: 'any' })
  const required = Array.isArray(whole.required) ? whole.required : []
  return {
    name,
    description,
    args: Object.entries(namedMembers(whole)).map(([key, schema]) => ({
      key,
      required: required.includes(key),
      type: typeName(schema),
    })),
    outputPaths: Object.keys(outputs),
    outputOptions: Object.fromEntries(
      Object.entries(outputs).flatMap(([path, options]) => (options ? [[path, [...options]]] : [])),
    ),
  }
}

/** The JSON type, leaving aside that an optional argument may be null. */
function typeName(schema: unknown): string {
  const choices = isObject(schema) && Array.isArray(schema.anyOf) ? schema.anyOf : [schema]
  const types = choices.flatMap((choice) => (isObject(choice) && choice.type) || 'any')
  return types.filter((type) => type !== 'null').join(' | ') || 'null'
}
