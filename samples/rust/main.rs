//! Finds the tones in a signal with the kernel in kernels.rs. With --overrun, that kernel indexes out of bounds.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::process::ExitCode;
use std::ptr::null_mut;
use std::slice;

type Handle = *mut c_void;

#[link(name = "cuda")]
unsafe extern "C" {
    fn cuInit(flags: c_uint) -> c_int;
    fn cuDevicePrimaryCtxRetain(context: &mut Handle, device: c_int) -> c_int;
    fn cuCtxSetCurrent(context: Handle) -> c_int;
    fn cuCtxSynchronize() -> c_int;
    fn cuModuleLoadData(module: &mut Handle, image: *const u8) -> c_int;
    fn cuModuleGetFunction(function: &mut Handle, module: Handle, name: *const c_char) -> c_int;
    fn cuMemAllocManaged(pointer: &mut Handle, bytes: usize, flags: c_uint) -> c_int;
    fn cuLaunchKernel(
        function: Handle,
        grid_x: c_uint,
        grid_y: c_uint,
        grid_z: c_uint,
        block_x: c_uint,
        block_y: c_uint,
        block_z: c_uint,
        shared_bytes: c_uint,
        stream: Handle,
        arguments: *const *const c_void,
        extra: *const *const c_void,
    ) -> c_int;
    fn scalePeekAtLastError(message: &mut *const c_char) -> c_int;
}

const PTX: &str = concat!(include_str!(env!("KERNELS_PTX")), "\0");
const SAMPLES: usize = 1024;
const BINS: usize = 32;

fn check(result: c_int) -> Result<(), String> {
    if result == 0 {
        return Ok(());
    }
    let mut message = c"".as_ptr();
    unsafe { scalePeekAtLastError(&mut message) };
    Err(unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned())
}

/// Zeroed memory that both sides can use, until the program ends.
fn unified(count: usize) -> Result<&'static mut [f32], String> {
    const ATTACH_GLOBAL: c_uint = 1;
    let mut pointer = null_mut();
    unsafe {
        check(cuMemAllocManaged(&mut pointer, count * size_of::<f32>(), ATTACH_GLOBAL))?;
        pointer.cast::<f32>().write_bytes(0, count);
        Ok(slice::from_raw_parts_mut(pointer.cast(), count))
    }
}

fn run(blocks: usize) -> Result<(), String> {
    let (mut context, mut module, mut kernel) = (null_mut(), null_mut(), null_mut());
    unsafe {
        check(cuInit(0))?;
        check(cuDevicePrimaryCtxRetain(&mut context, 0))?;
        check(cuCtxSetCurrent(context))?;
        check(cuModuleLoadData(&mut module, PTX.as_ptr()))?;
        check(cuModuleGetFunction(&mut kernel, module, c"transform".as_ptr()))?;
    }

    let (signal, spectrum) = (unified(SAMPLES)?, unified(2 * BINS)?);
    for (index, sample) in signal.iter_mut().enumerate() {
        let angle = std::f32::consts::TAU * index as f32 / SAMPLES as f32;
        *sample = 3.0 * (5.0 * angle).sin() + 0.5 * (17.0 * angle).cos();
    }

    let values = [signal.as_ptr() as usize, SAMPLES, spectrum.as_mut_ptr() as usize, BINS];
    let arguments = values.each_ref().map(|value| std::ptr::from_ref(value).cast());
    unsafe {
        check(cuLaunchKernel(kernel, blocks as c_uint, 1, 1, 64, 1, 1, 0, null_mut(), arguments.as_ptr(), null_mut()))?;
        check(cuCtxSynchronize())?;
    }

    for (bin, value) in spectrum.chunks(2).enumerate() {
        let amplitude = value[0].hypot(value[1]);
        if amplitude > 0.01 {
            println!("frequency {bin}: amplitude {amplitude:.3}");
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let overruns = std::env::args().any(|argument| argument == "--overrun");
    match run(BINS + usize::from(overruns)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
