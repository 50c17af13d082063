-- How many lines a preview gives the effect. One that stands for a page of rows has many.
ALTER TABLE effects RENAME COLUMN shown TO lines;
