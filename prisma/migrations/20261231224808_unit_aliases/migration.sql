-- AlterTable
ALTER TABLE "Inventory" ADD COLUMN     "columnsJson" TEXT NOT NULL DEFAULT '[]',
ADD COLUMN     "unit" TEXT,
ADD COLUMN     "unitsJson" TEXT NOT NULL DEFAULT '[]';

-- AlterTable
ALTER TABLE "Unit" ADD COLUMN     "contact" TEXT;

-- CreateTable
CREATE TABLE "UnitAlias" (
    "key" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "unitId" TEXT,

    CONSTRAINT "UnitAlias_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "UnitAlias_unitId_idx" ON "UnitAlias"("unitId");

-- AddForeignKey
ALTER TABLE "UnitAlias" ADD CONSTRAINT "UnitAlias_unitId_fkey" FOREIGN KEY ("unitId") REFERENCES "Unit"("id") ON DELETE CASCADE ON UPDATE CASCADE;
