<?php
namespace Shop\Tests;

use Shop\Till;

class TillTest extends \PHPUnit\Framework\TestCase {
    public function testTotals(): void {
        $this->assertSame(500, Till::total(250, 2));
    }
    public function testTotalsNothing(): void {
        $this->assertSame(0, Till::total(0, 0));
    }
    public function testShouts(): void {
        Till::shout('a');
    }
    /** @dataProvider labels */
    public function testLabels(string $label): void {
        $this->assertSame('due', $label);
    }
    public static function labels(): array {
        return [['due'], ['owed'], 10 => ['due'], 'it\'s "$5" [a|b]+ /x/ #1@y' => ['paid']];
    }
}
