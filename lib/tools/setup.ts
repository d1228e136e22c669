import { z } from 'zod'
import { workflowChoices } from '@/lib/library/list'
import { listSecretNames } from '@/lib/secrets/secrets'
import type { Setup, ToolSetup } from '@/lib/workflow/validate/setup'
import { TOOLS } from './registry'
import type { Tool } from './tool'

export async function currentSetup(): Promise<Setup> {
  const [workflows, secrets] = await Promise.all([workflowChoices(), listSecretNames()])
  return { ...builtInSetup(), workflows, secrets }
}

/** What is known without a database, as in `paicha validate`. */
export function builtInSetup(): Setup {
  return { tools: TOOLS.map(describeTool), models: [] }
}

function describeTool({ name, description, args, outputs = {} }: Tool): ToolSetup {
  const { properties = {}, required = [] } = z.toJSONSchema(args, { io: 'input', unrepresentable: 'any' })
  return {
    name,
    description,
    args: Object.entries(properties).map(([key, schema]) => ({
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
function typeName(schema: z.core.JSONSchema._JSONSchema): string {
  if (typeof schema === 'boolean') return 'any'
  const types = (schema.anyOf ?? [schema]).flatMap(({ type }) => type ?? 'any')
  return types.filter((type) => type !== 'null').join(' | ') || 'null'
}
