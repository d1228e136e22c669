import { openApiDocument } from '@/app/api/_shared/openapi/document'

export const dynamic = 'force-dynamic'

/** Needs no token: it is the same on every installation, and client generators send none. */
export function GET(): Response {
  return Response.json(openApiDocument())
}
