import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { installPlugins } from '@/lib/ops/plugins'
import { readDefinition } from '../definition'
import { applyOps } from '../edits/apply'
import { validate } from './validate'

installPlugins()

const setup = builtInSetup()
const errorsOf = (definition) => validate(definition, setup).filter(({ severity }) => severity === 'error')

function cases(name) {
  const folder = new URL(`../../../../shared/cases/${name}/`, import.meta.url)
  return readdirSync(folder).map((file) => [file, JSON.parse(readFileSync(new URL(file, folder), 'utf8'))])
}

it.each(cases('validate'))('%s has exactly the expected errors, and their fixes remove them', (_, file) => {
  const definition = readDefinition(file)
  const errors = errorsOf(definition)
  expect(errors.map(({ code, nodeId }) => [code, nodeId ?? null]).sort()).toEqual(
    file.metadata.expectErrors.sort(),
  )
  for (const { code, fix } of errors.filter(({ code }) => code !== 'syntax-error')) {
    const others = errors.map((error) => error.code).filter((other) => other !== code)
    expect(errorsOf(applyOps(definition, fix.ops)).map((error) => error.code)).toEqual(others)
  }
})

it.each(cases('flocks'))('%s has an error only if it must be refused', (_, { workflow, expected }) => {
  const codes = errorsOf(readDefinition(workflow)).map(({ code }) => code)
  expect(codes).toEqual(expected.status === 'refused' ? [expected.code] : [])
})
