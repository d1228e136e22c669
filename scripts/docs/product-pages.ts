import type { Command } from 'commander'
import { wireNames } from '@/lib/assistant/mcp/names'
import { OWN_TOOLS } from '@/lib/assistant/tools'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { variableOf } from '@/lib/evidence/intel/setup'
import { SOURCES } from '@/lib/evidence/intel/sources/list'
import { FORMATS } from '@/lib/evidence/inventory/model'
import { SOURCE_IDS, SOURCE_WORDS } from '@/lib/evidence/model/sources'
import { createProgram } from '@/lib/ops/cli/main'
import { opSchema } from '@/lib/workflow/edits/ops'
import { DIFFERENCES } from '@/lib/workflow/flocks-differences'
import { REVIEWS_HEADING } from '@/lib/workflow/gates'
import type { NodeType } from '@/lib/workflow/nodes/node-type'
import { vocabulary } from '@/lib/workflow/vocabulary'
import { listCodes, writePage, writeTable } from './markdown'

const markOptional = (key: string, isOptional: boolean): string => (isOptional ? `${key}?` : key)

export function commandsPage(): string {
  const describe = (command: Command): string[] => {
    if (command.commands.length > 0) return command.commands.flatMap(describe)
    const help = command.createHelp()
    const name = help.commandUsage(command).replace(' [options]', '')
    const rows = [
      ...command.registeredArguments.map((each) => [`\`${each.name()}\``, help.argumentDescription(each)]),
      ...command.options.map((each) => [
        `\`${each.flags}\``,
        help.optionDescription(each) + (each.mandatory ? ' (required)' : ''),
      ]),
    ]
    const summary = command.description().replace(/^./, (first) => first.toUpperCase())
    return [`## \`${name}\``, `${summary}.`, writeTable(['Takes', 'Meaning'], rows)]
  }
  return writePage('Commands', 'lib/ops/cli/commands', [
    'Every command takes `--json` and `--help`. [The guide](../api.md#the-command) has the exit codes and results.',
    ...describe(createProgram()),
  ])
}

function describeNodeType([name, type]: [string, NodeType]): string[] {
  const rows = Object.entries(type.settings).map(([key, { schema, kind, label, usual, choices = {} }]) => [
    `\`${markOptional(key, schema.safeParse(undefined).success)}\``,
    label.en,
    [kind, listCodes(Object.keys(choices).filter(Boolean))].filter(Boolean).join(': '),
    usual ? `\`${usual}\`` : '',
  ])
  const parts = type.parts({ id: '', type: name }, undefined).map(({ path, options }) => {
    return `\`${path}\`${options ? ` (${options.join(', ')})` : ''}`
  })
  return [
    `## \`${name}\``,
    `**${type.title.en}.** ${type.purpose}`,
    writeTable(['Setting', 'In the editor', 'Kind', 'Default'], rows),
    parts.length > 0
      ? `Its result${type.writes === 'own-id' ? ', under its id,' : ''} has ${parts.join(', ')}.`
      : '',
    Array.isArray(type.writes) && type.writes.length > 0 ? `It also writes ${listCodes(type.writes)}.` : '',
  ]
}

export function nodesPage(): string {
  const gates = [...Object.values(vocabulary.gates), REVIEWS_HEADING]
  return writePage('Node types', 'lib/workflow and the plugins', [
    '`?` marks a setting that may be left out. The kinds `template`, `templates` and `prose` are filled in from the payload. [The workflow format](../workflow-format.md) has the settings that all nodes share.',
    ...Object.entries(vocabulary.nodeTypes).flatMap(describeNodeType),
    '## Built-in gates',
    writeTable(
      ['Id', 'Passes when', 'Kinds of workflow'],
      gates.map(({ id, title, kinds }) => [`\`${id}\``, title.en, listCodes(kinds)]),
    ),
    '## Edit operations',
    writeTable(
      ['`op`', 'Takes'],
      opSchema.options.map(({ shape: { op, ...members } }) => [
        `\`${op.value}\``,
        listCodes(
          Object.entries(members).map(([key, each]) => markOptional(key, each.safeParse(undefined).success)),
        ),
      ]),
    ),
  ])
}

export function toolsPage(): string {
  const names = wireNames(OWN_TOOLS.map(({ name }) => name))
  return writePage('Tools', 'the plugins and lib/assistant/tools', [
    '## For workflows',
    'Tool nodes and code call these. `?` marks an argument that may be left out.',
    writeTable(
      ['Tool', 'Does', 'Arguments', 'Result'],
      builtInSetup().tools.map(({ name, description, args, outputPaths = [], outputOptions = {} }) => [
        `\`${name}\``,
        description.en,
        listCodes(args.map(({ key, required }) => markOptional(key, !required))),
        outputPaths
          .map((path) => `\`${path}\`${outputOptions[path] ? ` (${outputOptions[path].join(', ')})` : ''}`)
          .join(', '),
      ]),
    ),
    '## For agents',
    'The MCP server offers these, and `mcp_SERVER_TOOL` for each tool of an added server. The assistant has the same, with dots in their names.',
    writeTable(
      ['Tool', 'Least role', 'Arguments', 'Does'],
      OWN_TOOLS.map(({ name, role, schema, description }) => [
        `\`${names.get(name)}\``,
        role,
        listCodes(Object.keys(schema.properties ?? {})),
        description.replace(/\s+/g, ' '),
      ]),
    ),
  ])
}

export function sourcesPage(): string {
  const sources = SOURCE_IDS.map((id) => {
    const [{ service }, { title, files }] = [SOURCES[id], SOURCE_WORDS[id]]
    return [
      title.en + (service?.isUntested ? ' (untested against the live service)' : ''),
      service ? `\`${variableOf(id, 'URL')}\`, by default \`${service.publicUrl}\`` : 'Import only',
      service && service.key !== 'none' ? `\`${variableOf(id, 'KEY')}\`, ${service.key}` : '',
      files?.en ?? '',
    ]
  })
  return writePage('Intelligence sources', 'lib/evidence', [
    writeTable(['Source', 'Address', 'Key', 'Imports'], sources),
    '## Inventory formats',
    writeTable(
      ['`format`', 'Files'],
      Object.entries(FORMATS).map(([id, { files }]) => [
        `\`${id}\``,
        files ?? 'None: a detection tool lists it',
      ]),
    ),
  ])
}

export function flocksPage(): string {
  return writePage('Differences from Flocks', 'lib/workflow/flocks-differences.ts', [
    'An import lists those that apply in its `notes`. [Move a workflow from Flocks](../workflows.md#move-a-workflow-from-flocks) has the steps, and the other differences.',
    writeTable(
      ['Note', 'Difference'],
      DIFFERENCES.map(({ code, en }) => [`\`${code}\``, en]),
    ),
  ])
}
