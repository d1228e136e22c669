import { route } from '@/app/api/_shared/route'
import { builtInSetup } from '@/lib/tools/setup'

export const GET = route<object>(async () => ({ tools: builtInSetup().tools }))
