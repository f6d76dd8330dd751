//! The device side: ordinary Rust on `core`, which rustc compiles to PTX.

#![no_std]
#![feature(abi_ptx, asm_experimental_arch, stdarch_nvptx)]

use core::arch::{asm, global_asm, nvptx};
use core::fmt::{self, Write};
use core::ops::{Add, Mul};
use core::panic::{Location, PanicInfo};
use core::slice;

const BLOCK: usize = 64;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Complex {
    re: f32,
    im: f32,
}

impl Add for Complex {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Mul<f32> for Complex {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

// The names of CUDA's device library, which the loader resolves.
unsafe extern "C" {
    safe fn __nv_sinf(x: f32) -> f32;
    safe fn __nv_cosf(x: f32) -> f32;
    fn __assertfail(message: *const u8, file: *const u8, line: u32, function: *const u8, char_size: usize) -> !;
}

// Rust has no syntax for shared memory.
global_asm!(".shared .align 4 .b8 partial_sums[{}];", const size_of::<[Complex; BLOCK]>());

fn partial_sums() -> *mut Complex {
    let address: *mut Complex;
    unsafe { asm!("cvta.shared.u64 {}, partial_sums;", out(reg64) address) };
    address
}

/// A Fourier transform, with a block for each frequency.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn transform(signal: *const f32, samples: usize, spectrum: *mut Complex, bins: usize) {
    let signal = unsafe { slice::from_raw_parts(signal, samples) };
    let (thread, bin) = unsafe { (nvptx::_thread_idx_x() as usize, nvptx::_block_idx_x() as usize) };

    let mut sum = Complex { re: 0.0, im: 0.0 };
    for index in (thread..samples).step_by(BLOCK) {
        let angle = -core::f32::consts::TAU * (bin * index % samples) as f32 / samples as f32;
        sum = sum + Complex { re: __nv_cosf(angle), im: __nv_sinf(angle) } * signal[index];
    }
    unsafe {
        partial_sums().add(thread).write(sum);
        nvptx::_syncthreads();
    }
    if thread == 0 {
        let sums = unsafe { slice::from_raw_parts(partial_sums(), BLOCK) };
        for other in 1..BLOCK {
            sum = sum + sums[other];
        }
        // With more blocks than bins, this panics.
        unsafe { slice::from_raw_parts_mut(spectrum, bins)[bin] = sum * (2.0 / samples as f32) };
    }
}

/// Text that is cut off before its last byte, which stays zero.
struct Text([u8; 128], usize);

impl Write for Text {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        for byte in part.bytes().take(self.0.len() - 1 - self.1) {
            self.0[self.1] = byte;
            self.1 += 1;
        }
        Ok(())
    }
}

/// Makes a panic a failed assertion, which the host reports with its place and its message.
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let (mut message, mut file) = (Text([0; 128], 0), Text([0; 128], 0));
    let _ = write!(message, "{}", info.message());
    let _ = file.write_str(info.location().map_or("", Location::file));
    let line = info.location().map_or(0, Location::line);
    unsafe { __assertfail(message.0.as_ptr(), file.0.as_ptr(), line, c"panic".as_ptr().cast(), 1) }
}
