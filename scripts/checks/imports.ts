import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import {
  isProviderPackage,
  isPure,
  isPurePackage,
  layerOf,
  moduleOf,
  PROVIDER_FOLDER,
  partOf,
  ROW_OWNERS,
} from './layers'
import { sourceFacts } from './source-facts'

type Graph = Map<string, Set<string>>

const ROOTS = ['app', 'components', 'i18n', 'messages', 'lib']
const SUFFIXES = ['', '.ts', '.tsx', '/index.ts', '/index.tsx']
const GENERATED = 'lib/platform/db/generated/'
const USE_GATEWAY = 'ask a model through lib/platform/models/gateway.ts'

/** Checks the product's sources under `root` against the layout in layers.ts. */
export function checkImports(root: string): { checked: number; problems: string[] } {
  const files = sourceFiles(root)
  const problems = files.length === 0 ? ['There are no source files to check.'] : []
  const fileGraph: Graph = new Map()
  const moduleGraph: Graph = new Map()

  for (const file of files) {
    const report = (problem: string): void => void problems.push(`${file}: ${problem}`)
    const from = partOf(file)
    const text = readFileSync(path.join(root, file), 'utf8')
    const { imports, effects, faults } = sourceFacts(file, text)
    for (const fault of faults) report(`cannot be checked: ${fault}`)
    if (layerOf(from) < 0) report(`${from} is not in the layout; add it to scripts/checks/layers.ts`)
    if (isPure(file)) for (const effect of effects) report(`a pure module may not use ${effect}`)
    for (const { rows, folder, write } of ROW_OWNERS)
      if (!file.startsWith(folder) && write.test(text)) report(`writes ${rows}, which only ${folder} may`)

    for (const name of imports) {
      if (!/^(\.|@\/)/.test(name)) {
        if (isPure(file) && !isPurePackage(name)) report(`a pure module may not import ${name}`)
        else if (isProviderPackage(name) && !file.startsWith(PROVIDER_FOLDER))
          report(`imports ${name}; ${USE_GATEWAY}`)
        continue
      }
      const target = resolve(root, file, name)
      if (target === 'package.json') continue
      if (target === null) {
        report(`cannot find ${name}`)
        continue
      }
      const to = partOf(target)
      const isSameModule = moduleOf(file) === moduleOf(target)
      if (target.startsWith(PROVIDER_FOLDER) && !isSameModule) report(`imports ${target}; ${USE_GATEWAY}`)
      if (layerOf(to) < 0) report(`imports ${target}, which is outside the layout`)
      else if (layerOf(to) < layerOf(from)) report(`imports ${target}, but ${to} is above ${from}`)
      else if (isPure(file) && !isPure(target)) report(`a pure module may not import ${target}`)
      else if (isSameModule) addEdge(fileGraph, file, target)
      else addEdge(moduleGraph, moduleOf(file), moduleOf(target))
    }
  }
  for (const cycle of [...cycles(moduleGraph), ...cycles(fileGraph)])
    problems.push(`Cycle: ${cycle.join(' → ')}`)
  return { checked: files.length, problems }
}

function sourceFiles(root: string): string[] {
  return ROOTS.filter((folder) => existsSync(path.join(root, folder)))
    .flatMap((folder) =>
      readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${folder}/${file}`,
      ),
    )
    .filter(
      (file) => /\.[cm]?[jt]sx?$/.test(file) && !/\.test\.tsx?$/.test(file) && !file.startsWith(GENERATED),
    )
    .sort()
}

function resolve(root: string, importer: string, name: string): string | null {
  const base = name.startsWith('@/') ? path.normalize(name.slice(2)) : path.join(path.dirname(importer), name)
  if (base.includes('*') || base.startsWith(GENERATED)) return base
  const isFile = (file: string): boolean =>
    existsSync(path.join(root, file)) && statSync(path.join(root, file)).isFile()
  return SUFFIXES.map((suffix) => path.normalize(base + suffix)).find(isFile) ?? null
}

function addEdge(graph: Graph, from: string, to: string): void {
  graph.set(from, (graph.get(from) ?? new Set<string>()).add(to))
}

/** One cycle for each edge that leads back onto the path being walked. */
function cycles(graph: Graph): string[][] {
  const found: string[][] = []
  const done = new Set<string>()
  function walk(node: string, trail: string[]): void {
    if (trail.includes(node)) found.push([...trail.slice(trail.indexOf(node)), node])
    else if (!done.has(node)) {
      for (const next of graph.get(node) ?? []) walk(next, [...trail, node])
      done.add(node)
    }
  }
  for (const node of graph.keys()) walk(node, [])
  return found
}
