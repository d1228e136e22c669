import { checkImports } from './checks/imports'

const { checked, problems } = checkImports(process.cwd())
console.log(problems.join('\n') || `Imports follow the layout in all ${checked} files.`)
process.exitCode = problems.length === 0 ? 0 : 1
