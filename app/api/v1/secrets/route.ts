import { route } from '@/app/api/_shared/route'
import { listSecrets } from '@/lib/platform/secrets/secrets'

export const GET = route<object>(async ({ actor }) => ({ secrets: await listSecrets(actor) }))
