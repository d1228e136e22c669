-- DropIndex
DROP INDEX "Edition_runId_sequence_key";

-- AlterTable
ALTER TABLE "Edition" ADD COLUMN     "keywords" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "noticeId" TEXT,
ADD COLUMN     "oneFlaw" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "SealedCopy" (
    "id" TEXT NOT NULL,
    "editionId" TEXT NOT NULL,
    "fileName" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,
    "uploadedByName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SealedCopy_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "SealedCopy_editionId_idx" ON "SealedCopy"("editionId");

-- CreateIndex
CREATE INDEX "Edition_runId_idx" ON "Edition"("runId");

-- CreateIndex
CREATE INDEX "Edition_noticeId_idx" ON "Edition"("noticeId");

-- AddForeignKey
ALTER TABLE "Edition" ADD CONSTRAINT "Edition_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SealedCopy" ADD CONSTRAINT "SealedCopy_editionId_fkey" FOREIGN KEY ("editionId") REFERENCES "Edition"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Existing editions join their notice, and get the words that a search finds them by. Nothing that was issued changes.
DO $$
BEGIN
  ALTER TABLE "Edition" DISABLE TRIGGER "Edition_issued_is_final";
  WITH RECURSIVE line("runId", "noticeId") AS (
    SELECT "runId", "noticeId" FROM "NoticeFlaw" WHERE "runId" IS NOT NULL
    UNION SELECT later."runId", "noticeId" FROM "Triage" later JOIN line ON later."earlierRunId" = line."runId"
  )
  UPDATE "Edition" SET "noticeId" = line."noticeId",
    "oneFlaw" = (SELECT count(*) > 1 FROM "NoticeFlaw" WHERE "noticeId" = line."noticeId")
  FROM line WHERE line."runId" = "Edition"."runId" AND "Edition"."noticeId" IS NULL;

  UPDATE "Edition" SET keywords = concat_ws(E'\n', "vulnerabilityId", (
    SELECT string_agg(DISTINCT word[1], E'\n')
    FROM regexp_matches(
      concat("noticeJson", "factsJson", "intelligenceJson"),
      '"(?:title|number|issuer|name|alias|product|vendor)":"((?:[^"\\]|\\.)+)"', 'g'
    ) word
  ))
  FROM "Triage" WHERE "Triage"."runId" = "Edition"."runId" AND keywords = '';
  ALTER TABLE "Edition" ENABLE TRIGGER "Edition_issued_is_final";
END
$$;
