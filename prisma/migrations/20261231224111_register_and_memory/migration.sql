-- AlterTable
ALTER TABLE "TriageDigest" ADD COLUMN     "flawIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "summaryJson" TEXT,
ADD COLUMN     "unfixedHosts" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "UnitReply" (
    "runId" TEXT NOT NULL,
    "unitId" TEXT NOT NULL,
    "repliedAt" TIMESTAMPTZ(3),

    CONSTRAINT "UnitReply_pkey" PRIMARY KEY ("runId","unitId")
);

-- CreateTable
CREATE TABLE "Statement" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "unitId" TEXT,
    "kind" TEXT NOT NULL,
    "keys" TEXT[],
    "bodyJson" TEXT NOT NULL,
    "saidAt" TIMESTAMPTZ(3) NOT NULL,
    "endJson" TEXT,

    CONSTRAINT "Statement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "NoticeTable" (
    "id" TEXT NOT NULL,
    "noticeId" TEXT NOT NULL,
    "fileName" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,
    "layoutJson" TEXT NOT NULL,
    "headingsKey" TEXT NOT NULL,
    "mappingJson" TEXT NOT NULL,
    "mappedAt" TIMESTAMPTZ(3),

    CONSTRAINT "NoticeTable_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Statement_runId_idx" ON "Statement"("runId");

-- CreateIndex
CREATE INDEX "Statement_keys_idx" ON "Statement" USING GIN ("keys");

-- CreateIndex
CREATE INDEX "Statement_kind_saidAt_idx" ON "Statement"("kind", "saidAt");

-- CreateIndex
CREATE INDEX "NoticeTable_noticeId_idx" ON "NoticeTable"("noticeId");

-- CreateIndex
CREATE INDEX "NoticeTable_headingsKey_mappedAt_idx" ON "NoticeTable"("headingsKey", "mappedAt");

-- CreateIndex
CREATE INDEX "TriageDigest_flawIds_idx" ON "TriageDigest" USING GIN ("flawIds");

-- AddForeignKey
ALTER TABLE "UnitReply" ADD CONSTRAINT "UnitReply_runId_fkey" FOREIGN KEY ("runId") REFERENCES "TriageDigest"("runId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Statement" ADD CONSTRAINT "Statement_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "NoticeTable" ADD CONSTRAINT "NoticeTable_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;
