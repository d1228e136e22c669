import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import manifest from '@/package.json'
import { type LockedPackage, productionPackages } from './packages'

/** Compilers and a file watcher. scripts/test-bundle.ts checks that the server is not traced to them. */
const BUILD_TOOLS = /^node_modules\/(@next\/swc-|@swc\/core-|@parcel\/watcher-)/
/** Type declarations and source maps. */
export const FOR_DEVELOPERS = /\.(d\.[cm]?ts|([cm]?[jt]s|css)\.map)$/
/** Prisma's query compilers for other databases, about 50 MB. */
const OTHER_DATABASES = /\/query_compiler_\w+\.(cockroachdb|mysql|sqlite|sqlserver)\./
/** ONNX Runtime's builds for browsers, about 110 MB. */
const FOR_BROWSERS = /\/onnxruntime-web\/dist\/(?!ort\.node\.|ort-wasm-simd-threaded\.(mjs|wasm)$)/

/** Copies the built app as npm would pack it, and the installed packages that it runs on. */
export function copyApp(root: string, target: string): void {
  const lockfile = readFileSync(path.join(root, 'package-lock.json'), 'utf8')
  const { packages }: { packages: Record<string, LockedPackage> } = JSON.parse(lockfile)
  const isInstalled = (folder: string): boolean => existsSync(path.join(root, folder, 'package.json'))
  const folders = productionPackages(packages, isInstalled).filter((folder) => !BUILD_TOOLS.test(folder))

  const dependencies = folders.flatMap((folder) =>
    filesUnder(
      root,
      folder,
      (file) =>
        file === `${folder}/node_modules` ||
        [FOR_DEVELOPERS, OTHER_DATABASES, FOR_BROWSERS].some((unused) => unused.test(file)),
    ),
  )
  for (const file of [...ownFiles(root), ...dependencies]) {
    copyPublicFile(path.join(root, file), path.join(target, file))
  }

  const lines = folders.map((folder) => {
    const { version, license = 'see its folder' } = packages[folder] ?? {}
    return `${folder}\t${version}\t${license}\n`
  })
  writeFileSync(path.join(target, 'THIRD-PARTY.tsv'), ['folder\tversion\tlicence\n', ...lines].join(''))
}

/** Readable by everyone, whatever the checkout's umask was. */
export function copyPublicFile(source: string, target: string): void {
  mkdirSync(path.dirname(target), { recursive: true })
  copyFileSync(source, target)
  chmodSync(target, statSync(source).mode & 0o100 ? 0o755 : 0o644)
}

function ownFiles(root: string): string[] {
  const excluded = manifest.files
    .filter((entry) => entry.startsWith('!'))
    .map((entry) => glob(entry.slice(1)))
  const included = manifest.files.filter((entry) => !entry.startsWith('!'))
  return ['package.json', 'README.md', 'LICENSE', ...included].flatMap((entry) =>
    filesUnder(root, entry, (file) => excluded.some((pattern) => pattern.test(file))),
  )
}

function glob(pattern: string): RegExp {
  const folders = pattern.split('**/').map((part) => part.replaceAll('.', '\\.').replaceAll('*', '[^/]*'))
  return new RegExp(`^${folders.join('(.*/)?')}$`)
}

/** No links, as in a package. The bundled Postgres's are made again when it is first used. */
function filesUnder(root: string, entry: string, isLeftOut: (file: string) => boolean): string[] {
  if (isLeftOut(entry)) return []
  const found = lstatSync(path.join(root, entry))
  if (!found.isDirectory()) return found.isFile() ? [entry] : []
  return readdirSync(path.join(root, entry)).flatMap((name) =>
    filesUnder(root, `${entry}/${name}`, isLeftOut),
  )
}
