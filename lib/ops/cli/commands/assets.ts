import { basename } from 'node:path'
import type { Command } from 'commander'
import { EXIT, printProgress, printResult } from '../output'

interface Options {
  name?: string
  replace?: string
  mapping?: string
  unit?: string
}

export function register(program: Command): void {
  program
    .command('assets')
    .description('manage inventories')
    .command('import')
    .description("import an asset sheet, an SBOM or a scanner's report")
    .argument('<file>', 'CSV, xlsx, CycloneDX, SPDX JSON, Trivy, Grype, Nessus, OpenVAS or nmap')
    .option('--name <name>', "the inventory's name, by default the file's")
    .option('--replace <id>', 'replace this inventory')
    .option('--unit <name>', 'the listed unit that has all its hosts, or “own”')
    .option('--mapping <json>', 'correct columns, as in {"1":{"columns":{"3":"version"}}}')
    .action(importAssets)
}

async function importAssets(path: string, { name, replace, mapping, unit }: Options): Promise<void> {
  const { COMMAND_LINE } = await import('@/lib/platform/accounts/roles')
  const { importInventory } = await import('@/lib/evidence/inventory/inventories')
  const { readMapping, withPlainWarnings } = await import('@/lib/evidence/inventory/model')
  const { nameOwner } = await import('@/lib/triage/units/unit-names')
  const { readBytes } = await import('../read-file')
  const { withDatabase } = await import('../with-database')
  const file = { fileName: basename(path), bytes: await readBytes(path), mapping: readMapping(mapping) }
  const inventory = await withDatabase(async () =>
    importInventory(COMMAND_LINE, {
      ...file,
      name,
      replaces: replace,
      unit: unit && (await nameOwner(unit)),
    }),
  )
  for (const { en } of inventory.warnings) printProgress(`Warning: ${en}`)
  const { id, components, hosts, unread } = inventory
  printResult(
    withPlainWarnings(inventory),
    `Inventory ${id}: components: ${components}, hosts: ${hosts}, rows not read: ${unread}`,
  )
  if (unread > 0) process.exitCode = EXIT.problems
}
