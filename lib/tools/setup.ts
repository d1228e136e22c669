import { z } from 'zod'
import type { Setup, ToolSetup } from '@/lib/workflow/validate/setup'
import { TOOLS } from './registry'
import type { Tool } from './tool'

/** `paicha validate` calls this too, so it must not need a database. */
export async function currentSetup(): Promise<Setup> {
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
