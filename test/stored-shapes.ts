import { z } from 'zod'

/** By path, what a schema takes there, as `"rows[].ip": "string | null | absent"`. */
export type Shape = Record<string, string>

export function describeShape(schema: z.ZodType): Shape {
  const found = new Map<string, Set<string>>()
  const note = (path, kind) => found.set(path, (found.get(path) ?? new Set()).add(kind))

  function visit(path, { anyOf, oneOf, type = 'any', properties = {}, required = [], ...rest }) {
    if (anyOf ?? oneOf) {
      for (const option of anyOf ?? oneOf) visit(path + labelOption(option, anyOf ?? oneOf), option)
      return
    }
    const values = 'const' in rest ? [rest.const] : rest.enum
    const kinds =
      values?.map((value) => JSON.stringify(value)) ?? [type].flat().map((each) => each + limits(rest))
    for (const kind of kinds) note(path, kind)
    if (rest.items) visit(`${path}[]`, rest.items)
    if (rest.propertyNames) visit(`${path}[key]`, rest.additionalProperties)
    for (const [key, member] of Object.entries(properties)) {
      visit(`${path}.${key}`, member)
      if (!required.includes(key)) note(`${path}.${key}`, 'absent')
    }
  }

  visit('$', z.toJSONSchema(schema, { unrepresentable: 'any' }))
  return Object.fromEntries([...found].map(([path, kinds]) => [path, [...kinds].join(' | ')]))
}

/** Tells one object of a union from the others: by its fixed member, or else by its last. */
function labelOption({ properties }, options): string {
  if (!properties || options.filter((option) => option.properties).length < 2) return ''
  const fixed = Object.values(properties).find((member) => 'const' in member)
  return `<${fixed?.const ?? Object.keys(properties).at(-1)}>`
}

function limits({ minimum, maximum, minLength, maxLength, maxItems }): string {
  const bounds = [minimum ?? minLength, maximum ?? maxLength ?? maxItems]
  const shown = bounds.map((bound) => (Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : ''))
  return shown.join('') ? ` ${shown.join('..')}` : ''
}

/** Where a value of the shape `before` would be refused or misread by `after`. */
export function findBreaks(before: Shape, after: Shape): string[] {
  const takes = (path: string, kind: string): boolean => {
    const kinds = after[path]?.split(' | ') ?? []
    const wider = kind.startsWith('"') ? 'string' : kind.split(' ')[0]
    return [kind, wider, ...(kind === 'absent' ? [] : ['any'])].some((each) => kinds.includes(each))
  }
  const lost = Object.entries(before).flatMap(([path, kinds]) =>
    kinds.split(' | ').flatMap((kind) => (takes(path, kind) ? [] : `${path} no longer takes ${kind}`)),
  )
  const isMemberOfOld = (path: string): boolean => /\.\w+$/.test(path) && path.replace(/\.\w+$/, '') in before
  const demanded = Object.keys(after).filter(
    (path) => !(path in before) && isMemberOfOld(path) && !takes(path, 'absent'),
  )
  return [...lost, ...demanded.map((path) => `${path} is new and required`)]
}
