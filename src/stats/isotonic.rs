//! The rising step function that fits best, by pooling adjacent violators.

/// A run of values that share one fitted height.
pub struct Block {
    pub length: usize,
    total: f64,
}

impl Block {
    pub fn height(&self) -> f64 {
        self.total / self.length as f64
    }
}

pub fn rising_blocks(y: &[f64]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for &y in y {
        let mut block = Block { length: 1, total: y };
        while let Some(last) = blocks.pop_if(|last| last.height() > block.height()) {
            block = Block { length: last.length + block.length, total: last.total + block.total };
        }
        blocks.push(block);
    }
    blocks
}
