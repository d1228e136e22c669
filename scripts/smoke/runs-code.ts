import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { lacksPrograms } from '@/test/programs'
import { type Place, run } from './place'

/** The sandboxes' scripts are read at run time, so only running code shows that they were shipped. */
export function assertRunsCode(place: Place, program: string, ...args: string[]): void {
  if (lacksPrograms('python3', 'bwrap')) return
  const file = `${place.cwd}/code.json`
  const python = 'from flocks.config import Config\noutputs["folder"] = str(Config.get_data_path())'
  const nodes = [
    { id: 'a', type: 'python', code: python },
    { id: 'b', type: 'javascript', code: 'outputs.folder = inputs.folder' },
  ]
  writeFileSync(file, JSON.stringify({ start: 'a', nodes, edges: [{ from: 'a', to: 'b' }] }))
  const { output } = JSON.parse(run(place, program, ...args, 'run', file, '--json'))
  assert.deepEqual(output, { folder: '/workflow/.flocks/data' })
}
