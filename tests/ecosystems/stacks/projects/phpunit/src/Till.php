<?php
namespace Shop;

class Till {
    public static function total(int $cents, int $count): int {
        return $cents + $count;
    }
    public static function shout(string $name): string {
        return self::loud($name);
    }
}
