import { usageQuery } from '@/app/api/_shared/openapi/models'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { readUsage } from '@/lib/platform/models/usage'

export const GET = route<object>(async ({ actor, query }) => readUsage(actor, readQuery(query, usageQuery)))
