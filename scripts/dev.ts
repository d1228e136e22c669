// Pages reload as they are edited. The worker does not: restart after changing code that it runs.
import { printError } from '@/lib/ops/cli/output'
import { serve } from '@/lib/ops/cli/serve/serve'
import { packageRoot } from '@/lib/platform/config/package-root'

Object.assign(process.env, { NODE_ENV: 'development', PAICHA_PACKAGE_ROOT: packageRoot() })
process.exit(await serve({ web: true, worker: true }, { dev: true }).then(() => 0, printError))
